"""Commands that build the bundled models and measure the product. Not installed."""
