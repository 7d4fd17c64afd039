//! The parts of the Avro schemas of Hudi's timeline records.

use serde_json::{Value, json};

pub(super) fn record(name: &str, fields: Vec<Value>) -> Value {
    json!({"type": "record", "name": name, "namespace": "org.apache.hudi.avro.model", "fields": fields})
}

pub(super) fn required(name: &str, avro_type: Value) -> Value {
    json!({"name": name, "type": avro_type})
}

pub(super) fn optional(name: &str, avro_type: Value) -> Value {
    json!({"name": name, "type": ["null", avro_type], "default": null})
}

pub(super) fn map_of(values: Value) -> Value {
    json!({"type": "map", "values": values, "avro.java.string": "String"})
}

pub(super) fn array_of(items: Value) -> Value {
    json!({"type": "array", "items": items})
}

pub(super) fn string() -> Value {
    json!({"type": "string", "avro.java.string": "String"})
}
