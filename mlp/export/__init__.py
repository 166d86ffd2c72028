"""What users take home: a PyTorch project, the curves as CSV, and a lab report."""
