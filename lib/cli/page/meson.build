page_sources = files('charts.c', 'confusion.c', 'markup.c', 'matrices.c', 'page.c', 'scatter.c')
