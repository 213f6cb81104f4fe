from pydantic import BaseModel, Field
class Tool:
    name: str
    description: str
    Input: type
    def to_param(self):
        return {"name": self.name, "description": self.description, "input_schema": self.Input.model_json_schema()}
class ReadFile(Tool):
    name = "read_file"
    description = "Read a file of the repository."
    class Input(BaseModel):
        path: str = Field(description="From the root")
    def run(self, args): ...
class Grep(Tool):
    name = "grep"
    description = "Search the files for a pattern."
    class Input(BaseModel):
        pattern: str
        glob: str = "**/*"
    def run(self, args): ...
