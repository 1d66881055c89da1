"""A club's event: entries, pairing, rounds and standings. It opens ordinary tables, and knows no chat.

Rules cite their source by article: N31 is article 31 of China's 2022 national Guandan competition rules, and H28 is
article 28 of the 2017 Huai'an rules.
"""
