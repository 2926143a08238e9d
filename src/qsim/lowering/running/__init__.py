"""Driving the core's engine through replications or steps, and putting its errors into words."""
