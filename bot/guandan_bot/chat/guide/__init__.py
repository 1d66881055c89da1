"""The welcome, help, rules and personal settings."""
