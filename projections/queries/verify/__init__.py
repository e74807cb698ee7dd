"""Whether the entries are as they were recorded, and the stored state is what they give."""

from projections.queries.verify.chain import Fault
from projections.queries.verify.report import Verification, verify

__all__ = ["Fault", "Verification", "verify"]
