find_package(FlatBuffers REQUIRED)

termos_test(recording termos_recording termos_report termos_wire termos_io flatbuffers::flatbuffers)
