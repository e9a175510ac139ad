// The course's helpers. A program is run as: sums -e EXPECTED -i FIRST,SECOND -o OUTPUT
#pragma once
#include <cmath>
#include <cstdio>
#include <fstream>
#include <map>
#include <string>
#include <vector>

using Options = std::map<std::string, std::string>;

inline Options readOptions(int argc, char** argv) {
    Options options;
    for (int i = 1; i + 1 < argc; i += 2) options[argv[i]] = argv[i + 1];
    return options;
}

inline std::vector<float> readVector(const std::string& path) {
    std::ifstream file(path);
    size_t length = 0;
    file >> length;
    std::vector<float> values(length);
    for (float& value : values) file >> value;
    return values;
}

inline std::vector<float> readInput(Options& options, int index) {
    const size_t comma = options["-i"].find(',');
    return readVector(index == 0 ? options["-i"].substr(0, comma) : options["-i"].substr(comma + 1));
}

inline void submit(Options& options, const std::vector<float>& result) {
    const std::vector<float> expected = readVector(options["-e"]);
    std::ofstream file(options["-o"]);
    bool isCorrect = expected.size() == result.size();
    for (size_t i = 0; i < result.size(); i++) {
        file << result[i] << "\n";
        isCorrect = isCorrect && std::fabs(result[i] - expected[i]) < 1e-3f;
    }
    puts(isCorrect ? "Solution is correct" : "Solution is NOT correct");
}
