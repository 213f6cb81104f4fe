package main

import (
	"context"
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

const renewName = "renew"

type hold struct {
	Book   string `json:"book" jsonschema_description:"The book's number"`
	Branch string `json:"branch,omitempty" jsonschema:"Where to collect it"`
}

func paged() mcp.ToolOption {
	return mcp.WithNumber("page", mcp.Min(1), mcp.DefaultNumber(1))
}

func run(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	return mcp.NewToolResultText("Nothing was done at all"), nil
}

func main() {
	s := server.NewMCPServer("shelf", "1.0", server.WithInstructions("Search before you renew."))
	find := mcp.NewTool("find",
		mcp.WithDescription("Find the books "+"that match a query"),
		mcp.WithReadOnlyHintAnnotation(true),
		mcp.WithString("query", mcp.Required(), mcp.Description("Words of the title"), mcp.MaxLength(80)),
		mcp.WithString("order", mcp.Enum("new", "old")),
		mcp.WithArray("tags", mcp.WithStringItems()),
		paged(),
	)
	s.AddTool(find, run)
	options := []mcp.ToolOption{mcp.WithDescription("Renew a loan")}
	options = append(options, mcp.WithBoolean("all"))
	s.AddTool(mcp.NewTool(renewName, options...), run)
	s.AddTool(mcp.NewTool("hold", mcp.WithDescription("Hold a book"), mcp.WithInputSchema[hold]()), run)
	raw := json.RawMessage(`{"type": "object", "properties": {"day": {"type": "string"}}}`)
	s.AddTool(mcp.NewToolWithRawSchema("hours", "Give the opening hours", raw), run)
	server.ServeStdio(s)
}
