#include "cli/commands.hpp"
#include "pipeline/describe_manifest.hpp"

namespace thalweg {

void run_schema(const Arguments& arguments, Console& console) {
    if (arguments.markdown) {
        const std::string tables = manifest_reference();
        console.result(tables, Json::object({{"markdown", tables}}));
    } else {
        const Json schema = manifest_schema();
        console.result(to_document(schema), schema);
    }
}

}  // namespace thalweg
