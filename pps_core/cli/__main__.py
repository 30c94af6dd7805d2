from pps_core.cli import main

main(prog_name="pps")
