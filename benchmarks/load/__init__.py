"""The real bot process under load, beside a stock python-telegram-bot. docs/figures.md has the method."""
