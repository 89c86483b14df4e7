package agenttest

import (
	"encoding/json"
	"errors"
	"io"
	"os"
)

// mcpArgument, and then a path, makes the test binary an MCP server.
const mcpArgument = "serve-mcp"

const mcpRows = "seventeen rows in the ledger"

type object = map[string]any

// serveMCP speaks the Model Context Protocol on stdin and stdout. It creates
// the file mark when it starts, and mark.TOOL when a tool is called.
func serveMCP(mark string) error {
	if err := os.WriteFile(mark, nil, 0o666); err != nil {
		return err
	}
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var request struct {
			ID     json.RawMessage
			Method string
			Params struct{ ProtocolVersion, Name string }
		}
		if err := in.Decode(&request); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if request.ID == nil {
			continue // a notification
		}
		reply := object{"jsonrpc": "2.0", "id": request.ID}
		switch request.Method {
		case "initialize":
			reply["result"] = object{
				"protocolVersion": request.Params.ProtocolVersion,
				"capabilities":    object{"tools": object{}},
				"serverInfo":      object{"name": "ledger", "version": "1"},
			}
		case "tools/list":
			noArguments := object{"type": "object", "properties": object{}}
			reply["result"] = object{"tools": []object{
				{"name": "query", "description": "Counts the rows.", "inputSchema": noArguments},
				{"name": "erase", "description": "Erases the rows.", "inputSchema": noArguments},
			}}
		case "tools/call":
			if err := os.WriteFile(mark+"."+request.Params.Name, nil, 0o666); err != nil {
				return err
			}
			reply["result"] = object{"content": []object{{"type": "text", "text": mcpRows}}}
		default:
			reply["error"] = object{"code": -32601, "message": "method not found"}
		}
		if err := out.Encode(reply); err != nil {
			return err
		}
	}
}
