"""An OpenAgentFlow workflow on LangGraph, exported by Repertoire.

Needs Python 3.10 or later, langgraph, and the LangChain package of each provider that it uses.
Usage: python <this file> [--input FILE]. The workflow itself follows the helpers.
"""
