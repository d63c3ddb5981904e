"""What every layer shares: errors, domains, formulas, quantities and the table of special functions."""
