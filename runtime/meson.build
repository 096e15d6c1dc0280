subdir('sources')
subdir('machine')
subdir('counters')
subdir('process')
