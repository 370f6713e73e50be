# Learning
