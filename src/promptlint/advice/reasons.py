"""The reasons for advice that other code acts on."""

SERVES_A_TASK = "it serves one task"
HAS_MOVED = "it points to text that has moved already"
IS_A_STEP = "it is part of a numbered guide, which moves whole or not at all"
BY_ITS_PARTS = "most of it is reference material or serves one task"
BY_ITS_NAME = "its file is named after a task or reference material"
BY_ITS_TONE = "it is a long document that describes more than it instructs"
INDIRECT = (BY_ITS_PARTS, BY_ITS_NAME, BY_ITS_TONE)  # no heading says so, and a part that can move is the safer advice
IS_AN_INDEX = "much of it points to documents or skills"
IS_BINDING = "its heading, or one above it, marks standing rules"
IS_THE_PROMPT = "it is the prompt itself"
