"""billsift beside its peers, on the same files and cores: python -m benchmarks --help"""
