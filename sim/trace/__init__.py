"""Looking inside the running gateware: waveforms, diagrams and logs."""
