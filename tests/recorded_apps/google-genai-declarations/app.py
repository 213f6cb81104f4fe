from google import genai
from google.genai import types

play = types.FunctionDeclaration(
    name="play_song",
    description="Play a song on a speaker.",
    parameters=types.Schema(
        type=types.Type.OBJECT,
        properties={
            "title": types.Schema(type=types.Type.STRING, description="The song's title"),
            "volume": types.Schema(type=types.Type.INTEGER, description="From 0 to 10"),
        },
        required=["title"],
    ),
)
pause = {"name": "pause", "description": "Pause whatever is playing."}

client = genai.Client()
client.models.generate_content(
    model="gemini-2.5-pro",
    contents="Some jazz.",
    config={
        "system_instruction": ["You are a disc jockey.", "Never play the same song twice in an hour."],
        "tools": [types.Tool(function_declarations=[play, pause])],
    },
)
