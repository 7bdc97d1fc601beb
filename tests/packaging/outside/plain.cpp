#include <termos/client.h>

int main() {
  termos::Client monitor("plain");
  monitor.action(std::chrono::seconds(1), "n", "greet");
  monitor.end();
}
