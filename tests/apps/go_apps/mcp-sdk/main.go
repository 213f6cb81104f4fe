package main

import (
	"context"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func withPage(schema *jsonschema.Schema) *jsonschema.Schema {
	schema.Properties["page"] = &jsonschema.Schema{Type: "integer", Minimum: jsonschema.Ptr(1.0)}
	return schema
}

func main() {
	server := mcp.NewServer(&mcp.Implementation{Name: "trains"}, &mcp.ServerOptions{Instructions: "Times are local."})
	desk := &Desk{}
	mcp.AddTool(server, &mcp.Tool{Name: "book", Description: "Book a seat"}, desk.Book)
	mcp.AddTool(server, &mcp.Tool{Name: "ping", Description: "Say whether the desk is open"},
		func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
			return nil, nil, nil
		})
	cancel := &mcp.Tool{Name: "cancel", Description: "Cancel a trip"}
	mcp.AddTool(server, cancel, cancelTrip)
	schema := &jsonschema.Schema{
		Type:       "object",
		Properties: map[string]*jsonschema.Schema{"from": {Type: "string", Enum: []any{"Oslo", "Bergen"}}},
		Required:   []string{"from"},
	}
	withPage(schema)
	server.AddTool(&mcp.Tool{Name: "departures", Description: "List departures", InputSchema: schema}, nil)
	server.Run(context.Background(), &mcp.StdioTransport{})
}
