"""Run jobs in workers that have limits, here or on a cluster."""
