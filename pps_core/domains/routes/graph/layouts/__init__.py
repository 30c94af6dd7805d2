"""Layouts of fleets that follow lanes: VDMA LIF and Open-RMF."""
