package main

import (
	"context"
	_ "embed"
	"fmt"

	"github.com/anthropics/anthropic-sdk-go"
)

//go:embed voice.md
var voice string

func main() {
	client := anthropic.NewClient()
	tools := []anthropic.ToolUnionParam{{OfTool: &anthropic.ToolParam{
		Name:        "forecast",
		Description: anthropic.String("Give the forecast for a town"),
		InputSchema: anthropic.ToolInputSchemaParam{
			Properties: map[string]any{"town": map[string]any{"type": "string"}},
			Required:   []string{"town"},
		},
	}}}
	client.Messages.New(context.Background(), anthropic.MessageNewParams{
		Model:     anthropic.ModelClaudeSonnet4_5,
		MaxTokens: 512,
		System:    []anthropic.TextBlockParam{{Text: fmt.Sprintf("%sUse %s.", voice, "Celsius")}},
		Messages:  []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock("Is it cold in Oslo?"))},
		Tools:     tools,
	})
}
