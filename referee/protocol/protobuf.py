"""The gRPC format of messages, which is protobuf. What a bot sends may be any bytes at all."""

from google.protobuf.message import DecodeError

from referee.game.contract import Json
from referee.match.annotation import Annotation, read_annotation
from referee.match.faults import FaultCode, Violation
from referee.protocol.replies import Answer, Hello, Malformed, Reply
from referee.v1 import referee_pb2
from referee.v1.referee_pb2 import PlayRequest, PlayResponse


def write_protobuf(message: Json) -> bytes:
    return PlayResponse(**message).SerializeToString()


def read_protobuf(data: bytes) -> Reply:
    try:
        request = PlayRequest.FromString(data)
    except DecodeError:
        return Malformed.of(FaultCode.NOT_PROTOBUF, data)
    match request.WhichOneof("message"):
        case "answer":
            answer = request.answer
            return Answer(answer.id, answer.move, annotation_of(answer), answer.resigns)
        case "hello":
            return Hello.of(request.hello.token, [*request.hello.unread_fields])
    return Malformed(Violation.of(FaultCode.EMPTY_REQUEST))


def annotation_of(answer: referee_pb2.Answer) -> Annotation | None:
    fields = answer.ListFields()
    if not fields or fields[-1][0].number <= answer.MOVE_FIELD_NUMBER:
        return None
    return read_annotation({field.name: value for field, value in fields} | {"marks": [*answer.marks]})


def future_protobuf(message: Json) -> list[bytes]:
    """The message as a later release might send it: with unknown fields, and after a message of an unknown
    kind.
    """
    unknown = b"\xe2\x76\x03new"  # field 1900, of three bytes
    response = PlayResponse(**message)
    getattr(response, next(iter(message))).MergeFromString(unknown)
    return [unknown, response.SerializeToString() + unknown]
