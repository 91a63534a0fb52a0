"""PEER_GROUP.py has a function named after each workload that is tuned for that peer."""
