"""Many movies from one sheet.

sheet.py      the sheet, checked whole, as a movie for each row
job.py        what a worker does with one movie: only what is left to do
identity.py   whether a stored experiment is that movie
processes.py  workers on this machine
cluster.py    workers behind a Dask scheduler
threads.py    keeps workers from competing for cores
"""
