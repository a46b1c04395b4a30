import os

# As the command sets it.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
