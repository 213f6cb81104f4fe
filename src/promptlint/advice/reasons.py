"""The reasons for advice that other code acts on."""

SERVES_ONE_TASK = "it serves one task"
IS_A_STEP = "it is part of a numbered guide, which moves whole or not at all"
BY_ITS_PARTS = "most of it is reference material or serves one task"
BY_ITS_NAME = "its file is named after a task or reference material"
