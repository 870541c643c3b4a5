FILE: str
