"""The serverless build: the web table's pages, backed by the engine in WebAssembly."""
