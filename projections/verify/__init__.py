"""Whether the entries are as they were recorded, and the stored state is what they give."""

from projections.verify.chain import Fault
from projections.verify.report import Verification, verify

__all__ = ["Fault", "Verification", "verify"]
