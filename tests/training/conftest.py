import os

# Training uses one thread a process; on a busy machine more threads make these tests many times slower.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
