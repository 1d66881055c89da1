"""Reading what people type: options, plans, times and table talk."""
