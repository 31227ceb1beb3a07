"""Benchmarks against other tools: python -m tools.benchmarks --data DIRECTORY [NAME...]"""
