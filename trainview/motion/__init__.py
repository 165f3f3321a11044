"""What moves. Everything here answers one question: where are you at time t?"""
