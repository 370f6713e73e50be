sources += files(
  'blobs.c',
  'candidate.c',
  'centres.c',
  'choose.c',
  'cloud.c',
  'evidence.c',
  'geometry.c',
)
