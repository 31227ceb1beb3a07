"""Fuzzers for the markup readers and the model loader. Turn each failing input into a regression test."""
