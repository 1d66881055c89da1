"""Reading messages in tests, without the emoji mark that follows each suit."""


def bare(text):
    return text.replace("\ufe0f", "")


def labels(message):
    return [button.label for button in message.buttons]


def green(message):
    return [bare(button.label) for button in message.buttons if button.style == "success"]


def cards(message, *labels):
    """The grid's buttons for these faces; a repeated face gives its second copy."""
    grid, found = [button for button in message.buttons if (button.data or "").startswith("c:")], []
    for label in labels:
        found.append(next(button for button in grid if bare(button.label) == label and button not in found))
    return found


def story(chat):
    return bare("\n".join(message.text for message in chat.messages if message.from_bot))
