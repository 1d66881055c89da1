"""The real bot process under load, beside a stock python-telegram-bot. docs/load.md has the method."""
