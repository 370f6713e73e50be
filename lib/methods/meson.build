subdir('comparison')
subdir('robust_ssc')
