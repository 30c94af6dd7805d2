"""Tasks from recorded episodes of any agent with discrete actions."""

from pps_core.domains.bank.writer import Moment, write_bank

__all__ = ["Moment", "write_bank"]
