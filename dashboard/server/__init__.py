"""What keeps a shared server responsive and safe: its settings, its work slots and its HTTP rules."""
