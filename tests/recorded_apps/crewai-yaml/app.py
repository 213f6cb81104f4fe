from crewai import Agent, Crew, Task
from crewai.project import CrewBase, agent, crew, task
from crewai.tools import tool


@tool
def count_words(text: str) -> int:
    """Count the words of a draft."""


@CrewBase
class Newsletter:
    agents_config = "config/agents.yaml"
    tasks_config = "config/tasks.yaml"

    @agent
    def editor(self) -> Agent:
        return Agent(config=self.agents_config["editor"], tools=[count_words], allow_delegation=True)

    @agent
    def writer(self) -> Agent:
        return Agent(config=self.agents_config["writer"])

    @task
    def edit(self) -> Task:
        return Task(config=self.tasks_config["edit"], agent=self.editor())

    @crew
    def crew(self) -> Crew:
        return Crew(agents=self.agents, tasks=self.tasks)


Newsletter().crew().kickoff()
