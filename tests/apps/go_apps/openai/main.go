package main

import (
	"context"
	"strings"

	"github.com/openai/openai-go/v3"
)

var rules = []string{"Answer questions about orders.", "Never promise a refund."}

func main() {
	client := openai.NewClient()
	client.Chat.Completions.New(context.Background(), openai.ChatCompletionNewParams{
		Model: openai.ChatModelGPT4_1Mini,
		Messages: []openai.ChatCompletionMessageParamUnion{
			openai.SystemMessage(strings.Join(rules, "\n")),
			openai.UserMessage("Where is my order?"),
		},
		Tools: []openai.ChatCompletionToolUnionParam{
			openai.ChatCompletionFunctionTool(openai.FunctionDefinitionParam{
				Name:        "track",
				Description: openai.String("Track an order"),
				Parameters: openai.FunctionParameters{
					"type":       "object",
					"properties": map[string]any{"order": map[string]string{"type": "string"}},
				},
			}),
		},
	})
}
