"""Each module here is one kind of run, named after the `job` that it stores."""
