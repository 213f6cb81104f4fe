package main

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type Class string

type Trip struct {
	Train string `json:"train" jsonschema:"The train's number, such as \"R10\""`
}

type Booking struct {
	Trip
	Class   Class           `json:"class,omitempty"`
	Seats   []int           `json:"seats"`
	Window  *bool           `json:"window,omitempty" jsonschema:"Whether to sit by the window"`
	Meals   map[string]uint `json:"meals,omitempty"`
	Return  *Trip           `json:"return,omitempty"`
	Secret  string          `json:"-"`
	private string
}

type Desk struct{}

func (d *Desk) Book(ctx context.Context, _ *mcp.CallToolRequest, in Booking) (*mcp.CallToolResult, any, error) {
	return nil, nil, nil
}

func cancelTrip(ctx context.Context, _ *mcp.CallToolRequest, in Trip) (*mcp.CallToolResult, any, error) {
	return nil, nil, nil
}
