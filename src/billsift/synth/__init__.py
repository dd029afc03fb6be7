"""Seeded, realistic invoices with exact labels."""

from billsift.synth.samples import KINDS, Sample, generate, write_samples

__all__ = ["KINDS", "Sample", "generate", "write_samples"]
