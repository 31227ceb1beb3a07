"""Guarantees a response to every request. pygls sends none if it cannot validate the request, or after shutdown."""

import logging
from json import JSONDecodeError
from typing import Any, cast

from cattrs import BaseValidationError, transform_error
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol


class Server(LanguageServer):
    def report_server_error(self, error: Exception, source: Any) -> None:
        if isinstance(error, JSONDecodeError) and source is JsonRpcException:  # The source of the read loop's errors.
            cast("Protocol", self.protocol).reject_message({"id": None}, types.ErrorCodes.ParseError, str(error))
        else:
            super().report_server_error(error, source)


class Protocol(LanguageServerProtocol):
    def structure_message(self, data: dict[str, Any]) -> Any:
        """Defer validation to `handle_message`: pygls calls this for every nested object, and loses the id on error."""
        return data

    def handle_message(self, message: Any) -> None:
        if not isinstance(message, dict) or message.get("jsonrpc") != self.VERSION:
            fields = {"id": None} | (message if isinstance(message, dict) else {})
            self.reject_message(fields, types.ErrorCodes.InvalidRequest, "expected a JSON-RPC 2.0 object")
        elif error := self._find_lifecycle_error(message.get("method")):
            self.reject_message(message, *error)
        else:
            try:
                if message.get("method") == types.INITIALIZE:
                    self._remove_unknown_values(message.get("params"))
                structured_message = super().structure_message(message)
            except JsonRpcException as exception:
                cause = exception.__cause__
                details = transform_error(cause) if isinstance(cause, BaseValidationError) else [str(cause)]
                self.reject_message(message, types.ErrorCodes.InvalidParams, "; ".join(details))
            else:
                super().handle_message(structured_message)

    def _find_lifecycle_error(self, method: object) -> tuple[types.ErrorCodes, str] | None:
        is_initialized = self._workspace is not None
        if method in (None, types.EXIT):  # A response has no method.
            return None
        if self._shutdown:
            return types.ErrorCodes.InvalidRequest, f"received {method} after shutdown"
        if method == types.INITIALIZE:
            return (types.ErrorCodes.InvalidRequest, "received initialize twice") if is_initialized else None
        if not is_initialized:
            return types.ErrorCodes.ServerNotInitialized, f"received {method} before initialize"
        return None

    def _remove_unknown_values(self, params: object) -> None:
        """Clients send enumeration values that lsprotocol lacks, such as the trace level "compact"."""
        if not isinstance(params, dict):
            return
        params.pop("trace", None)  # The server sends no traces.
        capabilities = params.get("capabilities")
        for group_name, group in capabilities.items() if isinstance(capabilities, dict) else ():
            for name in list(group) if isinstance(group, dict) else ():
                try:
                    self._converter.structure({group_name: {name: group[name]}}, types.ClientCapabilities)
                except BaseValidationError:
                    del group[name]

    def reject_message(self, message: dict[str, Any], code: types.ErrorCodes, reason: str) -> None:
        if "id" in message and not message.keys() & {"result", "error"}:
            self._send_data({"jsonrpc": self.VERSION, "id": message["id"], "error": {"code": code, "message": reason}})
        else:
            logging.warning("Ignored a message: %s", reason)
